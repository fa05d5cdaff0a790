; Installs for the current user, so it needs no administrator. bundle.py passes the ${VALUES}.
Target ${TARGET}
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID ${COMPRESSOR}
AllowSkipFiles off

!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\soul-memory"
!define RUN_KEY "Software\Microsoft\Windows\CurrentVersion\Run"
!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "$INSTDIR\soul-app.exe"
!include LogicLib.nsh
!include MUI2.nsh

Name "Soul"
OutFile "${OUTPUT}"
; Agents' hooks name the program by its path, so every version goes to the same place.
InstallDir "$LOCALAPPDATA\Programs\Soul"

!insertmacro MUI_PAGE_LICENSE "${LICENSE}"
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE SimpChinese
!insertmacro MUI_LANGUAGE Japanese

; A program that is running cannot be overwritten, but it can be renamed.
!macro Swap NAME
  GetTempFileName $0 "$INSTDIR"
  Delete $0
  Rename "$INSTDIR\${NAME}" $0
  ClearErrors
  Rename "$INSTDIR\new-${NAME}" "$INSTDIR\${NAME}"
  ${If} ${Errors}
    Rename $0 "$INSTDIR\${NAME}"
    Abort "${NAME} could not be replaced. The Soul that you had still works."
  ${EndIf}
!macroend

!macro RemoveLibrariesBut KEPT
  FindFirst $0 $1 "$INSTDIR\_internal*"
  ${DoWhile} $1 != ""
    ${If} $1 != "${KEPT}"
      RMDir /r "$INSTDIR\$1"
    ${EndIf}
    FindNext $0 $1
  ${Loop}
  FindClose $0
  Delete "$INSTDIR\ns*.tmp"
!macroend

; The new files go beside the old ones, which stay whole until the new have been seen to start.
Section
  SetOverwrite ifdiff
  SetOutPath "$INSTDIR\${INTERNAL}"
  File /r "${SOURCE}\${INTERNAL}\*"
  SetOverwrite on
  SetOutPath "$INSTDIR"
  File /oname=new-soul.exe "${SOURCE}\soul.exe"
  File /oname=new-soul-app.exe "${SOURCE}\soul-app.exe"
  File /oname=new-session-state.exe "${SOURCE}\session-state.exe"
  StrCpy $0 1
  ExecWait '"$INSTDIR\new-soul-app.exe" --make-way' $0
  ${If} $0 != 0
    Delete "$INSTDIR\new-*.exe"
    Abort "The new Soul does not start. The one that you had still works."
  ${EndIf}
  !insertmacro Swap soul.exe
  !insertmacro Swap soul-app.exe
  !insertmacro Swap session-state.exe
  !insertmacro RemoveLibrariesBut "${INTERNAL}"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut "$SMPROGRAMS\Soul.lnk" "$INSTDIR\soul-app.exe"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName "Soul"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "$INSTDIR\soul-app.exe"
  WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
SectionEnd

; Memory files, settings and history stay.
Section Uninstall
  ExecWait '"$INSTDIR\soul-app.exe" --make-way'
  Delete "$INSTDIR\*soul-app.exe"
  Delete "$INSTDIR\*soul.exe"
  Delete "$INSTDIR\*session-state.exe"
  !insertmacro RemoveLibrariesBut ""
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\Soul.lnk"
  DeleteRegValue HKCU "${RUN_KEY}" "soul-memory"
  DeleteRegKey HKCU "${UNINSTALL_KEY}"
SectionEnd
